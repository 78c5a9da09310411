import inspect


class Utility:
    def help(self, method: str | None = None) -> None:
        """Lists what is here, or explains one method."""
        for name in [method] if method else sorted(name for name in dir(self) if not name.startswith("_")):
            member = getattr(self, name)
            if member.__doc__:
                print(f"{name}{inspect.signature(member) if callable(member) else ''} -> {member.__doc__}")
