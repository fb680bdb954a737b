"""The program's entry. What a key binding sends skips the argument parser, which takes 30 ms to import."""

import sys


def main() -> None:
    if sys.argv[1:] in (["press"], ["release"], ["toggle"], ["cancel"]):
        from yazses import control
        from yazses.core.errors import YazsesError

        try:
            control.request(sys.argv[1])
        except YazsesError as error:
            print(f"yazses: {error}", file=sys.stderr)
            sys.exit(error.exit_status)
    else:
        from yazses import cli

        cli.main()


if __name__ == "__main__":
    main()
