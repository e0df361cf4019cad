"""The pictures that the notebook imports as `mllib.explorers.lesson09`."""

from mllib_course.lessons.lesson09.boundary import descent, threshold, your_gradient
from mllib_course.lessons.lesson09.costs import curve_and_cost, surface, two_costs, your_cost
from mllib_course.lessons.lesson09.curve import line_on_labels, plot_losses, your_sigmoid
from mllib_course.lessons.lesson09.curved import curved_boundary
