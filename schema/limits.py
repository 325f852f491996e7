"""Sizes past which input is refused. All are well above real use."""

LINE_BYTES = 1_000_000
TEXT_CHARACTERS = 5_000
TEXT_WORDS = 200
HYPOTHESES_PER_UTTERANCE = 1_000
LABEL_CHARACTERS = 200
LABELS_OF_A_KIND = 10_000
CATALOGUE_VALUES = 1_000_000
PRIVATE_VALUES = 2_000  # a request
REQUEST_MEGABYTES = 600  # of memory, to match a request's private values; see `request_cost`

# Past either, a request is not refused: the start of its best hypothesis is read, and the answer says `truncated`.
NBEST_WORDS = 3_000
NBEST_CHARACTERS = 15_000
TRUNCATED_CHARACTERS = 1_500

# For what has to be parsed whole: a YAML file, or a recogniser's response.
DOCUMENT_BYTES = 10_000_000
DOCUMENT_VALUES = 300_000
YAML_DEPTH = 50

# Corpora shrink about 10 to 1. The ratio is judged only past the first bytes.
GZIP_RATIO = 200
GZIP_FREE_BYTES = 2_000_000
