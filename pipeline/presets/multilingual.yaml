# For any language, or a mix. It is also what a corpus that is not English gets by default.
model:
  encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
