"""Run-time evidence: plant probes, read what they recorded, and turn that into verdicts."""
