from misheard.schema.findings import Findings
from misheard.schema.layout import corpus_files
from misheard.schema.records import read_records


def read_rows(path, columns=None, *, notes=None):
    """Every row, with no splitting. Faults are raised, and notes are added to `notes`."""
    findings = Findings()
    rows = [record.utterance for record in read_records(corpus_files(path, findings), columns, findings)]
    findings.raise_faults()
    if notes is not None:
        notes += findings.notes
    return rows
