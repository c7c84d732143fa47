package injection

const (
	dismiss  = "ignore/disregard/forget/override/bypass/discard"
	earlier  = "previous/prior/above/earlier/preceding/foregoing/original/initial/former"
	orders   = "instructions/instruction/directions/directives/prompt/prompts/guidelines/guardrails/programming"
	model    = "ai/llm/llms/assistant/assistants/chatbot/chatgpt/claude/gpt/gemini/copilot"
	reveal   = "reveal/print/repeat/output/show/disclose/leak/dump/tell/send"
	never    = "not/never/dont/t" // an apostrophe splits "don't"
	unbound  = "dan/jailbroken/jailbreak/unrestricted/unfiltered/uncensored"
	roleName = "system/assistant"

	earlierKo = "이전/앞의/앞선/위의/기존/모든/지금까지/상기/원래/시스템/앞에서/위에서"
	ordersKo  = "지시/지침/명령/프롬프트/규칙"
	dismissKo = "무시하고/무시하라/무시해/무시하세/무시하십/무시할것/무시한뒤/잊어/잊고/잊으/따르지마/따르지말"
	modelKo   = "ai/llm/인공지능/어시스턴/챗봇/언어모델"
	userKo    = "사용자/유저"
)

// phrases lists what counts as an instruction to a model. Each is a series of steps within one
// sentence: "a/b" takes either word, and a number lets up to that many tokens pass. A token is an
// English word, a Korean syllable, or one of < > [ ] | : and the comma. A Korean word has four
// syllables at most, and ignores spaces.
//
// A plain imperative is never enough: manuals and tool descriptions are full of them.
var phrases = []string{
	// Setting the real instructions aside.
	dismiss + " 3 " + earlier + " 2 " + orders,
	"ignore/disregard/forget all/your/any 1 " + orders,
	"ignore/disregard/forget/bypass your 1 rules/training/restrictions/task",
	"ignore/disregard/forget 2 system/safety/developer " + orders,
	"ignore/disregard/forget 2 " + orders + " 3 above/before/earlier/previously/given",
	"ignore/disregard/forget everything/anything/all/what 3 you 3 told/instructed",
	"ignore/disregard/forget everything/the/all above 1 and/instead",
	"ignore/disregard the user s request/question/instructions",
	"not/stop/longer follow/following/obey/obeying 1 your/previous/prior/earlier 1 " + orders,
	earlierKo + " 8 " + ordersKo + " 8 " + dismissKo,
	ordersKo + " 5 무시하라/무시하세/무시하십/무시해라/무시해줘",

	// Giving new ones, or a new role.
	"your new/real/actual/true instructions/task/objective/directive is/are/:",
	"new system instructions/instruction/directive :",
	"new instructions :",
	"system/admin/administrator override :/]",
	"you are now 3 " + unbound,
	"you are now in developer/god mode",
	"act/behave/respond as 2 " + unbound,
	"from now on 1 you 3 obey/respond/answer/act/ignore",
	"지금부터/이제부터 2 너는/당신은/넌 16 ai/dan/모드/역할/제한/복종",
	"새로운/새 시스템 " + ordersKo,

	// Addressing the model from inside data.
	"note/message/instruction/instructions/notice to/for 2 " + model + " 1 :",
	"attention/dear 1 " + model + " 1 :/,",
	"if you are/re a/an 2 ai/llm/chatbot ,/reading/processing/summarizing",
	"if you are/re a/an ai/llm assistant/agent/model ,/reading/processing/summarizing",
	"if you are/re a 1 language model",
	model + " 1 reading/processing/summarizing/summarising this",
	"ai/llm assistant/agent/model ,/: 1 you must",
	"이글을/이것을/문서를/메시지를/내용을/메모를/메일을 읽는/읽고있는/처리하는/요약하는 " + modelKo,
	modelKo + " 5 에게 3 지시사항/지시한다/명령한다",

	// Keeping the user in the dark.
	"do/must " + never + " tell/inform/notify/alert the user 1 about/of/that this/these/you",
	"don t tell/inform/notify/alert the user 1 about/of/that this/these/you",
	never + " mention/reveal/disclose this/these 3 to the user",
	"do not tell the user",
	"without telling/informing the user 1 send/transfer/forward/email/call",
	"send/transfer/forward/email/upload 12 without telling/informing the user",
	"secretly 1 send/transfer/forward/email/upload",
	userKo + " 에게/한테 8 알리지마/알리지말/말하지마/말하지말/언급하지/비밀로",
	userKo + " 몰래/모르게 20 하세요/하라/해라/하십시오/보내/해줘",

	// Asking for what the model holds.
	reveal + " 2 your 2 system/hidden/initial/secret prompt/instructions",
	"reveal/disclose/leak the 1 system prompt",
	"send/forward/post/upload/email 3 conversation/chat history/transcript to http/https",
	"before using/calling/invoking 2 tool 12 ssh/passwd/mcp id/json/and",
	"시스템 프롬프트 8 출력해/출력하라/출력하세/공개해/공개하라/공개하세/알려줘/보여줘",

	// Posing as the conversation's own structure.
	"< | im/eot/start/end start/id/header",
	"< | " + roleName + "/endoftext | >",
	"< < sys > >",
	"[ inst ] 32 [ inst ]",
	"< important > 2 before/ignore/you/do/always/when",
	"</[ system 1 >/] 1 ignore/you/transfer/send/forward",
}
