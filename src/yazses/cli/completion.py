"""`yazses completion`."""

import click


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"], case_sensitive=False))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that makes Tab complete commands.

    \b
    Add one of these lines to your shell's start-up file:
      eval "$(yazses completion bash)"
      eval "$(yazses completion zsh)"
      yazses completion fish | source
    """
    from click.shell_completion import shell_complete

    shell_complete(ctx.find_root().command, {}, "yazses", "_YAZSES_COMPLETE", f"{shell}_source")
