from yazses.cli import main
from yazses.gen_vectors.command import generate

if __name__ == "__main__":
    main(generate, "python -m yazses.gen_vectors")
