from collections.abc import Sequence

from _lab import engine
from _lab.dbutils.utility import Utility


class Widgets(Utility):
    """Inputs above the notebook, whose values are text."""

    def text(self, name: str, defaultValue: str, label: str | None = None) -> None:
        """Makes a text box. Running this again keeps its value."""
        _create("text", name, defaultValue, label)

    def dropdown(self, name: str, defaultValue: str, choices: Sequence[str], label: str | None = None) -> None:
        """Makes a list to choose one value from."""
        _create("dropdown", name, defaultValue, label, choices)

    def combobox(self, name: str, defaultValue: str, choices: Sequence[str], label: str | None = None) -> None:
        """Makes a text box with suggestions."""
        _create("combobox", name, defaultValue, label, choices)

    def multiselect(self, name: str, defaultValue: str, choices: Sequence[str], label: str | None = None) -> None:
        """Makes a list to choose several values from. They are joined with commas."""
        _create("multiselect", name, defaultValue, label, choices)

    def get(self, name: str) -> str:
        """Gives a widget's value."""
        return engine.call("widgetValue", name=name)

    def getArgument(self, name: str, defaultValue: str | None = None) -> str:
        """The older form of get, with a default."""
        return self.get(name) if defaultValue is None else self.getAll().get(name, defaultValue)

    def getAll(self) -> dict[str, str]:
        """Gives every widget's value by its name."""
        return {widget["name"]: widget["value"] for widget in engine.call("listWidgets")}

    def remove(self, name: str) -> None:
        """Removes one widget."""
        engine.call("removeWidget", name=name)

    def removeAll(self) -> None:
        """Removes every widget."""
        for name in self.getAll():
            self.remove(name)


def _create(kind: str, name: str, value: str, label: str | None, choices: Sequence[str] | None = None) -> None:
    widget: dict[str, object] = {"kind": kind, "name": str(name), "value": str(value)}
    if label is not None:
        widget["label"] = str(label)
    if choices is not None:
        widget["choices"] = [str(choice) for choice in choices]
    engine.call("createWidget", widget=widget)
