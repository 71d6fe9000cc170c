"""The one error that bad input raises."""


class InputError(ValueError):
    """Bad input. The message names the cause and is fit to show to the user as it is."""
