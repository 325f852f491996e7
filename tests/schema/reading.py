from misheard.schema.corpus.layout import corpus_files
from misheard.schema.corpus.records import read_records
from misheard.schema.findings import Findings


def read_rows(path, columns=None, *, notes=None):
    """Every row, with no splitting. Faults are raised, and notes are added to `notes`."""
    findings = Findings()
    rows = [record.utterance for record in read_records(corpus_files(path, findings), columns, findings)]
    findings.raise_faults()
    if notes is not None:
        notes += findings.notes
    return rows
