"""Network definitions, their shapes and how they are run. Most import torch: load them late."""
