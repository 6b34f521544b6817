import sys

from newsdemo.cli import main

sys.exit(main())
