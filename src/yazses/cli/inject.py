"""`yazses inject`."""

import click

from yazses.core.errors import YazsesError


def _keep_clipboard(ctx: click.Context, _option: click.Option, asked: bool) -> None:
    if asked:
        from yazses import desktop

        desktop.keep_clipboard()
        ctx.exit()


# A text may begin with a dash.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("text")
@click.option("--keep-clipboard", is_flag=True, hidden=True, expose_value=False, callback=_keep_clipboard)
def inject(text: str) -> None:
    """Type TEXT into the focused window, as a dictation would."""
    from contextlib import closing

    from yazses import desktop
    from yazses.config.store import load_settings

    settings = load_settings()
    with closing(desktop.open_typist()) as typist:
        target = typist.focus()
        if settings.rule_for(target.app).never:
            raise YazsesError(f"nothing was typed, because of your rule for {target.app}")
        typist.type_text(text, target, settings.typing_method(target.app))
