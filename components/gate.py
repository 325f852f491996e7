"""Gate: blesses the candidate or refuses it, and writes down why."""

from dataclasses import asdict
from pathlib import Path

from tensorflow_metadata.proto.v0 import anomalies_pb2
from tfx.components.evaluator import constants
from tfx.components.example_validator.executor import DEFAULT_FILE_NAME
from tfx.v1.dsl.components import InputArtifact, OutputArtifact, Parameter, component
from tfx.v1.types.standard_artifacts import ExampleAnomalies, ModelBlessing, ModelEvaluation

from ..evaluation.gate.label_changes import LabelChanges
from ..evaluation.gate.labels import labels_of
from ..evaluation.gate.verdict import Verdict, judge
from ..evaluation.outcomes import CANDIDATE, SERVED, read_outcomes
from ..schema.settings import GateLimits
from ..schema.storage.atomic_writes import write_json
from .evaluator.component import EvaluatedModels
from .evaluator.tfma_job import read_left_out, read_slices

FINDINGS_FILE = "findings.json"


@component
def Gate(
    evaluation: InputArtifact[ModelEvaluation],
    anomalies: InputArtifact[ExampleAnomalies],
    blessing: OutputArtifact[ModelBlessing],
    limits: Parameter[str],
) -> None:
    folder, settings = Path(evaluation.uri), GateLimits.model_validate_json(limits)
    models = EvaluatedModels.read(folder)
    changes = LabelChanges(
        {name: labels_of(card) for name, card in models.cards.items()},
        models.label_changes | settings.label_changes(),
    )
    if faults := schema_faults(Path(anomalies.uri)):
        verdict = Verdict(False, f"the examples break the schema: {'; '.join(faults)}")
    else:
        verdict = judge(read_outcomes(folder), settings, changes, models.cards[CANDIDATE].language)
    findings = {
        "verdict": asdict(verdict),
        "served_model_id": models.cards[SERVED].model_id if models.versions else "",
        "baselines": models.versions,
        "label_changes": changes.in_effect(),
        "left_out": read_left_out(folder),
        "slices": read_slices(folder),
        "evaluation": evaluation.uri,
    }
    write_json(Path(blessing.uri) / FINDINGS_FILE, findings)
    blessed = constants.BLESSED_VALUE if verdict.passed else constants.NOT_BLESSED_VALUE
    blessing.set_int_custom_property(constants.ARTIFACT_PROPERTY_BLESSED_KEY, blessed)


def schema_faults(anomalies_dir: Path) -> list[str]:
    return [
        f"{feature} in {file.parent.name}: {anomaly.description}"
        for file in sorted(anomalies_dir.glob(f"*/{DEFAULT_FILE_NAME}"))
        for feature, anomaly in anomalies_pb2.Anomalies.FromString(file.read_bytes()).anomaly_info.items()
    ]
