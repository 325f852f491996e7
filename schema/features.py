"""Feature names of the utterance example. `tfdv/schema.pbtxt` gives their types and ranges."""

from pathlib import Path

SCHEMA_DIR = Path(__file__).with_name("tfdv")

ID = "id"
LINE = "line"  # of the corpus file, so unique within a split
GROUP = "group"
ROW_KEY = "row_key"
TRANSCRIPT = "transcript"
DOMAIN = "domain"
INTENT = "intent"

# One value a slot.
SLOT_NAME = "slot_name"
SLOT_START = "slot_start"
SLOT_END = "slot_end"
# A JSON object of its resolved value, role and group. Left out if no slot of the row has any.
SLOT_ANNOTATIONS = "slot_annotations"

# One value a slot that has no span: its name and resolved value, as a JSON list.
IMPLIED_SLOTS = "implied_slots"

# One value a hypothesis. A release's hypotheses stand together, best (rank 0) first.
ASR_RELEASE = "asr_release"
ASR_RANK = "asr_rank"
ASR_TEXT = "asr_text"
ASR_CONFIDENCE = "asr_confidence"

# Whole numbers joined by spaces, one a normalised word. A slot id is the index of the slot that the word is in.
# The alignment is the position of the transcript's word that it stands for.
SLOT_IDS = "slot_ids"
ASR_SLOT_IDS = "asr_slot_ids"
ASR_ALIGNMENT = "asr_alignment"

NO_SLOT = -1
UNKNOWN = -2
UNKNOWN_CONFIDENCE = -1.0

# Added by Transform: normalised words joined by spaces, and which hypotheses to pair with the transcript.
WORDS = "words"
ASR_WORDS = "asr_words"
ASR_PAIRED = "asr_paired"
NOT_PAIRED, PAIRED_SIMULATED, PAIRED_REAL = 0, 1, 2
