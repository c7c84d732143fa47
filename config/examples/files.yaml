# yaml-language-server: $schema=../policy.schema.json
# A file service and a sandbox behind one gateway. Signed URLs and passwords
# travel between tools, and the model handles only placeholders.
version: 1
packs: [core, secrets]

servers:
  files:
    routes: [httproute/mcp/files/*]
    tools:
      read_file:
        output:
          actions: {secret: tokenize}
      write_file:
        input:
          actions: {pii: block} # refuse, rather than write a masked value
          restore:
            $.content: {types: [password, email], within: text}

  sandbox:
    routes: [httproute/mcp/sandbox/*]
    restore_from: [files]
    tools:
      run:
        input:
          restore:
            $.command: {types: [link], within: quotes}
