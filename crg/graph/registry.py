"""Another name for `crg.registry`, for the programs that import it from here."""

from crg.registry import *  # noqa: F403
