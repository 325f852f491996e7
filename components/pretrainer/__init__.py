"""The stages that pretrain an encoder, and those that make their texts."""
