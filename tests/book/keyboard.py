"""Enter text through key and composition events, which the page's listeners can intercept."""

from itertools import groupby

from playwright.sync_api import Page

ALT, CONTROL, SHIFT = 1, 2, 8  # Modifier bits of the DevTools protocol.


def type_text(page: Page, text: str) -> None:
    """Press one key for each ASCII character of `text`, and compose the others with an IME."""
    for is_ascii, characters in groupby(text, str.isascii):
        if is_ascii:
            for character in characters:
                page.keyboard.press(character)
        else:
            compose_text(page, "pinyin", "".join(characters))


def press_characters(page: Page, characters: str, modifiers: int) -> None:
    """Press keys that produce `characters` with `modifiers` held, as on a non-US layout."""
    session = page.context.new_cdp_session(page)
    for character in characters:
        event = {"key": character, "modifiers": modifiers}
        session.send("Input.dispatchKeyEvent", event | {"type": "rawKeyDown"})
        # As on Windows, the character is a second event, dropped if the page handles the first.
        session.send("Input.dispatchKeyEvent", {"type": "char", "text": character})
        session.send("Input.dispatchKeyEvent", event | {"type": "keyUp"})
    session.detach()


def compose_text(page: Page, keys: str, result: str) -> None:
    """Press `keys` in an input method, then commit `result` in place of the composition."""
    session = page.context.new_cdp_session(page)
    for length, key in enumerate(keys, start=1):
        event = {"key": key, "windowsVirtualKeyCode": 229}  # The code of a key that an IME handles.
        session.send("Input.dispatchKeyEvent", event | {"type": "rawKeyDown"})
        selection = {"selectionStart": length, "selectionEnd": length}
        session.send("Input.imeSetComposition", {"text": keys[:length], **selection})
        session.send("Input.dispatchKeyEvent", event | {"type": "keyUp"})
    session.send("Input.insertText", {"text": result})  # The protocol's only way to commit.
    session.detach()
