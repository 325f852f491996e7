from pathlib import Path
from types import SimpleNamespace

import numpy as np

from misheard.components.trainer.early_stopping import ResumableEarlyStopping


def test_a_later_epoch_is_kept_unless_it_is_worse_than_the_best_by_a_standard_error(tmp_path):
    wrong_of_100 = iter([30, 20, 23, 26, 40])  # the standard error is about 4
    stopping = ResumableEarlyStopping(lambda: np.arange(100) < next(wrong_of_100), tmp_path, patience=2)
    stopping.set_model(model := SimpleNamespace(save_weights=Path.touch, get_weights=list))
    seen = []
    for epoch in range(5):
        stopping.on_epoch_end(epoch, {})
        seen.append((stopping.state.best_epoch, model.stop_training))
    assert seen == [(1, False), (2, False), (3, False), (3, False), (3, True)]
    assert sorted(file.name for file in tmp_path.glob("*.h5")) == ["3.weights.h5", "5.weights.h5"]
