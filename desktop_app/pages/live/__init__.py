"""Recording a take and scoring it as it is spoken."""
