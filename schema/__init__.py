"""The data contract: the utterance record, file readers, feature names and the run folder's layout."""
