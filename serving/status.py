"""A request's failure, as gRPC reports it."""

from grpc import StatusCode

_MESSAGE_CHARACTERS = 1024  # as in TF Serving: a status travels in headers, which have a size limit


class ServingError(Exception):
    def __init__(self, code: StatusCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message[:_MESSAGE_CHARACTERS] + ("...TRUNCATED" if len(message) > _MESSAGE_CHARACTERS else "")

    def __str__(self) -> str:
        return f"{self.code.name}: {self.message}"

    @classmethod
    def invalid(cls, message: str) -> "ServingError":
        return cls(StatusCode.INVALID_ARGUMENT, message)

    @classmethod
    def not_found(cls, message: str) -> "ServingError":
        return cls(StatusCode.NOT_FOUND, message)
