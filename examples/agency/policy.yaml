# A small organisation that writes release notes. Its agents are in agent_registry.json.
domain: agency

registry:
  issuer: notes.example

access:
  # A tool that is not declared here waits for a Steward, since nobody can say what it reads or sends.
  resources: {tickets: internal, drafts: internal, site: internal}
  tools:
    ticket_read: {does: [read, list], resource: tickets}
    ticket_write: {does: [create, update], resource: tickets}
    draft_read: {does: [read], resource: drafts}
    draft_write: {does: [create, update], resource: drafts}
    site_publish: {does: [update], resource: site}

work:
  # A draft is written only under a lease, and the site changes only as an accepted result's one effect.
  tools: {draft_write: lease, site_publish: effect}
