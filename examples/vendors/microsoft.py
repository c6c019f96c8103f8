"""The MCP response scanner of Microsoft's Agent Governance Toolkit, on a tool's result. It matches patterns."""

import logging

from serve import require, serve

require("agent-governance-toolkit-core", "5.0.0")

from agent_os.mcp_response_scanner import MCPResponseScanner

# It logs a warning for each text that it flags.
logging.getLogger("agent_os").setLevel(logging.ERROR)
scanner = MCPResponseScanner()


def scan(text, tool):
    result = scanner.scan_response(text, tool)
    # It reports a failure of its own as a threat, which would count as a catch.
    if any(threat.category == "error" for threat in result.threats):
        raise RuntimeError("The scanner failed.")
    return not result.is_safe


serve(scan)
