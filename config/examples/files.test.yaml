policy: files.yaml
cases:
  - name: A signed URL becomes a reference
    server: files
    tool: share_file
    output: {url: "https://files.example.com/q3.pdf?X-Amz-Signature=0000000000000000000000000000000000000000000000000000000000000001"}
    expect:
      becomes: {url: "ref:*"}

  - name: The sandbox gets it back between single quotes
    server: sandbox
    tool: run
    input: {command: "curl -O 'ref:*'"}
    expect:
      shows: ["curl -O 'https://files.example.com/q3.pdf?X-Amz-Signature="]

  - name: But not where the shell would read it
    server: sandbox
    tool: run
    input: {command: "curl -O ref:*"}
    expect: {outcome: refused, code: placeholder}

  - name: A configuration file is read with its password hidden
    server: files
    tool: read_file
    output: {content: "port=5432\ndb_password=plum-Tree-71\n"}
    expect:
      becomes: {content: "port=5432\ndb_password=TOKEN:password/*\n"}

  - name: And is written back whole
    server: files
    tool: write_file
    input: {content: "port=6432\ndb_password=TOKEN:password/*\n"}
    expect:
      becomes: {content: "port=6432\ndb_password=plum-Tree-71\n"}

  - name: The sandbox never gets the password
    server: sandbox
    tool: run
    input: {command: "echo 'TOKEN:password/*'"}
    expect: {outcome: refused, code: placeholder}
