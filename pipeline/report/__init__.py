"""An evaluation as people read it: a page, a spreadsheet of errors, and tables and charts for notebooks."""

from pathlib import Path

from ...schema.run_folder import RunFolder


def write_training_report(run: RunFolder) -> Path:
    """Writes RUN/report.html and RUN/errors.csv about the last training, pushed or refused."""
    # Imported here, so that the package's other modules can be used without it.
    from .training import write_report

    return write_report(run)
