policy: health.yaml
cases:
  - name: A record keeps its conditions and loses its identity
    tool: get_patient
    output:
      patient_name: Ana Souza
      birthDate: 1971-06-30
      phone: +1 415 555 2671
      study: SUBJ-004217
      conditions: [{icd10: E11.9}]
    expect:
      shows: [E11.9, "TOKEN:study_subject/*"]
      hides: [Ana Souza, 1971-06-30, 555 2671, SUBJ-004217]

  - name: A visit is booked for a patient whom the model never saw
    tool: book_visit
    input: {subject: "TOKEN:study_subject/*", phone: "TOKEN:phone/*"}
    expect:
      becomes: {subject: SUBJ-004217, phone: +1 415 555 2671}

  - name: A general question may leave the clinic
    tool: search_literature
    input: {query: metformin and kidney function}
    expect: {outcome: passed}

  - name: One that names a subject may not
    tool: search_literature
    input: {query: metformin for SUBJ-004217}
    expect: {outcome: refused, code: blocked}
