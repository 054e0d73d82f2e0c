"""Pre-training and fine-tuning encoders."""
