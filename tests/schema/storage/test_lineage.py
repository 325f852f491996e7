import shutil

from misheard.schema.storage.lineage import lineage_of
from misheard.schema.storage.run_folder import RunFolder


def lineage(path):
    (run := RunFolder(path)).create()
    return lineage_of(run)


def test_a_copy_shares_the_originals_stages_until_another_run_takes_that_place(tmp_path):
    home, copy = tmp_path / "home", tmp_path / "copy"
    first = lineage(home)
    shutil.copytree(home, copy)
    assert lineage(copy) == lineage(home) == first
    shutil.rmtree(home)
    assert len({first, lineage(home), lineage(copy)}) == 3
    assert lineage(copy) == lineage(copy)
