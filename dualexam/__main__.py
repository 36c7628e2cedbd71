"""X"""

from .cli import main

main()
