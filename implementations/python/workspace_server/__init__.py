"""The workspace server on the Python SDK. Its behaviour is set out in ../../README.md."""

TOKEN_VARIABLE = "WORKSPACE_TOKEN"
