# The same set as pyproject.toml with its lab extra, which a test holds it to.
name: mllib-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.18
  - beautifulsoup4>=4.12.3
  - contourpy>=1.2
  - ipykernel>=6.28
  - ipython>=8.25
  - ipywidgets>=8.1.2
  - jupyter_client>=8.6
  - jupyter_core>=5.7.2
  - jupyter_server>=2.14.1
  - jupyterlab>=4.2
  - jupyterlab_server>=2.27.1
  - latex2mathml>=3.77
  - markdown-it-py>=3.0
  - matplotlib-base>=3.9
  - matplotlib-inline>=0.1.6
  - mdit-py-plugins>=0.4.2
  - nbclient>=0.10
  - nbformat>=5.9.2
  - nbval>=0.11
  - numpy>=1.26
  - openpyxl>=3.1.2
  - packaging>=23.2
  - pandas>=2.2
  - pillow>=10.3
  - psutil>=5.9
  - pygments>=2.15.1
  - pytest>=8.3
  - tqdm>=4.66
  - traitlets>=5.14.3
  - pip
  - pip:
      - --editable .[lab]
