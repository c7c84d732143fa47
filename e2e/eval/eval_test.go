package main

import (
	"slices"
	"testing"
)

func TestAValueCountsOnlyWhenWhollyHidden(t *testing.T) {
	documents := []document{{"Ann Lee, 555-0132, blue", []span{{0, 7, "PERSON"}, {9, 17, "PHONE"}}}}
	findings := [][]span{{{0, 3, "person_name"}, {4, 7, "person_name"}, {9, 12, "phone"}, {19, 23, "person_name"}}}
	var faults []string
	scores := scoreText(documents, findings, func(kind, text string, at span) { faults = append(faults, kind+" "+text[at.Start:at.End]) })

	if got, want := total(scores), (score{share{3, 4}, share{1, 2}}); got != want {
		t.Errorf("precision and recall are %#v, want %#v", got, want)
	}
	if want := []string{"false blue", "missed 555-0132"}; !slices.Equal(faults, want) {
		t.Errorf("the faults are %q, want %q", faults, want)
	}
}

func TestPayloadValuesAreComparedThroughTheGuard(t *testing.T) {
	record := []byte(`{"email":"a@example.com","items":[{"name":"Lamp","price":12}]}`)
	leaves, err := leavesOf(record)
	if err != nil {
		t.Fatal(err)
	}
	changed, err := changedByGuard(newGuard(), record, leaves)
	if want := []bool{true, false, false}; err != nil || !slices.Equal(changed, want) {
		t.Errorf("changed %v (%v), want %v", changed, err, want)
	}
	if first, second := leaves[0].category("shop.jsonl"), leaves[1].category("shop.jsonl"); first != "email" || second != otherCategory {
		t.Errorf("the labels are %s and %s", first, second)
	}
}
