"""The one error that the commands report without a traceback."""

import sys
from collections.abc import Callable


class InputError(Exception):
    """Something the user can put right. The message names the file and the cause."""


def run_command(main: Callable[[], None]) -> None:
    try:
        main()
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
