"""TFX stages, which wire the schema, speech and model code to artifacts."""
