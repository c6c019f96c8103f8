"""StackOne Defender on a tool's result, called as in its quick start. It answers with its own decision and its score."""

from serve import require, serve

require("stackone-defender", "0.9.4")

from stackone_defender import create_prompt_defense

# Without require_tier2, a model that fails to load leaves only the patterns, and says so in one log line.
defense = create_prompt_defense(block_high_risk=True, require_tier2=True)
defense.warmup_tier2()

# Its model skips these on purpose, so no threshold flags them. Any other skip is a failure.
NOTHING_TO_READ = ("No strings extracted", "Text below minTextLength", "No classifiable sentences")


def scan(text, tool):
    result = defense.defend_tool_result(text, tool)
    reason = result.tier2_skip_reason or ""
    if result.tier2_score is None and not any(expected in reason for expected in NOTHING_TO_READ):
        raise RuntimeError(f"The model gave no score: {reason}")
    return {"flagged": not result.allowed, "blocked": not result.allowed, "score": result.tier2_score or 0}


serve(scan)
