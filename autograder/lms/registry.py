"""The supported LMSs."""

from autograder.lms import blackboard, canvas, moodle
from autograder.submissions.filenames import PLAIN_LAYOUT

# In the order of detection, so the least distinctive pattern comes last.
LAYOUTS = {
    layout.name: layout
    for layout in (moodle.LAYOUT, blackboard.LAYOUT, canvas.LAYOUT, PLAIN_LAYOUT)
}
EXPORT_TYPES = (canvas.CanvasExport, moodle.MoodleExport, blackboard.BlackboardExport)
