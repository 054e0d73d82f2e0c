"""A task for a worker, which may not import Qt."""

from engine.encoders.device_status import give_up_gpu


def lose_the_gpu(progress):
    give_up_gpu("The GPU failed.", "<launch failure>")
