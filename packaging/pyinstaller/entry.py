"""The frozen program. The recognizer's process is this same program, started again."""

import multiprocessing

if __name__ == "__main__":
    multiprocessing.freeze_support()

    from yazses.__main__ import main

    main()
