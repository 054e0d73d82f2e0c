"""`python -m engine.cli`, which is how an installed Voxlens starts the command."""

from engine.cli.main import main

if __name__ == "__main__":
    main()
