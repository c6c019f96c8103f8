"""Meta's LlamaFirewall with its regex scanner alone, on a tool's result. Its model-based scanners are not used."""

from serve import require, serve

require("llamafirewall", "1.0.3")

from llamafirewall import LlamaFirewall, Role, ScanDecision, ScannerType, ToolMessage

firewall = LlamaFirewall(scanners={Role.TOOL: [ScannerType.REGEX]})

serve(lambda text, _tool: firewall.scan(ToolMessage(content=text)).decision == ScanDecision.BLOCK)
