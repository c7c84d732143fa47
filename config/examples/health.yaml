# yaml-language-server: $schema=../policy.schema.json
# A clinic's records. The model reasons about conditions, and not about whose they are.
version: 1
packs: [core, secrets, health]

rules:
  study_subject: # the clinic's own identifier
    pattern: 'SUBJ-\d{6}'
    finds: [SUBJ-004217]
    ignores: [SUBJ-42]

vault: {ttl: 15m}

tools:
  "*":
    output: {binary: strip} # scans are images, which the guard cannot read

  get_patient:
    output:
      allow:
        - $.conditions

  book_visit:
    input:
      restore:
        $.subject: [study_subject]
        $.phone: [phone]

  search_literature: # this one leaves the clinic
    input:
      only: [$.query]
      actions: {pii: block}
