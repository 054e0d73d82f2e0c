"""Training encoders: hybrid BYOL-S pre-training, and fine-tuning on emotions."""
