"""Print every table in docs/speed.md. It takes about an hour, and needs a quiet machine."""

from tools.benchmarks import commands, controls, fits, marking, processes, scale, starting

controls.main([])
starting.main([])
processes.main()
fits.main()
scale.main()
commands.main()
marking.main([])
