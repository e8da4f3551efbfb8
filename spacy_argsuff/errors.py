class ArgsuffError(ValueError):
    """A problem that the user can fix. The message says how."""


def needs_train_extra(feature: str) -> ArgsuffError:
    return ArgsuffError(f'{feature} needs the train extra. In a clone, run: pip install ".[train]"')
