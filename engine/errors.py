"""The errors that users are meant to see."""


class VoxlensError(Exception):
    """A problem that the user can fix. The message gives the place, the cause and the remedy."""


class MissingWeightsError(VoxlensError):
    """An encoder's weights are neither on this machine nor to be downloaded."""


class UnclearPositiveError(VoxlensError):
    """The user must say which class of the target is the positive one."""
