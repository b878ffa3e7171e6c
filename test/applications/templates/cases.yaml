# What Argo CD 3.6.0's renderer gives for the data in support.ts. It refuses those with `fails`, in other words.
values:
  - template: "{{ .name }} {{ .n }} {{ .big }} {{ .half }} {{ .yes }} {{ .list }} {{ .map }}"
    gives: Web 3 1.234567e+06 0.5 true [a b c] map[a:1 b:map[c:deep]]
  - template: "{{ .missing }} {{ .null }} {{ .missing.deeper }} {{ (.null).deeper }}"
    gives: <no value> <no value> <no value> <no value>
  - template: "{{ .null.deeper }}"
    fails: .deeper is asked of a value that is not set
  - template: "{{ .name.deeper }}"
    fails: .deeper is asked of a string
  - template: '{{ index .map "nope" }}|{{ index .labels "nope" }}|{{ index .labels "a-b" }}|{{ index .list 1 }}|{{ index .map "b" "c" }}'
    gives: <no value>||c|b|deep
  - template: "{{ index .list 3 }}"
    fails: "index: the index 3 is out of range"
  - template: '{{ index .missing "a" }}'
    fails: "index: a missing value has no elements"
  - template: "{{ .labels.a-b }}"
    fails: a key with a hyphen needs index, as in index .labels "a-b"
  - template: "{{ 0x1F }} {{ 0o17 }} {{ 017 }} {{ 1_000 }} {{ 1e3 }} {{ -1.5 }} {{ 'a' }} {{ '\\n' }} {{ \"a\\tb\\u00e9\\x41\" }} {{ `a\\n` }} {{ .5 }}"
    gives: 31 15 15 1000 1000 -1.5 97 10 a	béA a\n 0.5
  - template: '{{ "\q" }}'
    fails: \q is no escape in a string
  - template: "{{ nil }}"
    fails: nil is not a command
  - template: "{{ list nil 1 }}"
    gives: "[<nil> 1]"
actions:
  - template: a  {{- " b " -}}  c {{/* note */}} d {{- /* note */ -}} e {{-3}}
    gives: a b c  de -3
  - template: "{{ if .empty }}a{{ else if .n }}b{{ else }}c{{ end }}"
    gives: b
  - template: "{{ with .missing }}a{{ else with .map.b }}{{ .c }}{{ $.name }}{{ end }}"
    gives: deepWeb
  - template: "{{ range $i, $e := .list }}{{ $i }}={{ $e }},{{ end }}{{ range $k, $v := .map }}{{ $k }}{{ end }}{{ range .missing }}x{{ else }}none{{ end }}"
    gives: 0=a,1=b,2=c,abnone
  - template: "{{ range $i := 5 }}{{ if eq $i 1 }}{{ continue }}{{ end }}{{ if eq $i 3 }}{{ break }}{{ end }}{{ $i }}{{ end }}"
    gives: "02"
  - template: "{{ $a := 1 }}{{ range .list }}{{ $a = . }}{{ $a := 9 }}{{ end }}{{ $a }}"
    gives: c
  - template: "{{ if $x := .name }}{{ $x }}{{ end }}"
    gives: Web
  - template: "{{ if $x := .name }}{{ end }}{{ $x }}"
    fails: the variable $x is not declared
  - template: '{{ define "t" }}<{{ . }}|{{ $ }}>{{ end }}{{ template "t" .name }}{{ template "t" }}{{ block "b" .map }}{{ .a }}{{ end }}'
    gives: <Web|Web><<no value>|<no value>>1
  - template: '{{ template "nope" }}'
    fails: no template is named "nope"
  - template: '{{ (dict "a" (dict "b" 2)).a.b }} {{ .name | upper | printf "%s-%s" "x" }}'
    gives: 2 x-WEB
  - template: "{{ range .name }}{{ end }}"
    fails: range cannot go through a string
  - template: "{{ range .n }}{{ end }}"
    fails: range cannot go through a float64
  - template: "{{ if .name }}"
    fails: this if has no {{end}}
  - template: "{{ end }}"
    fails: this {{end}} belongs to no block
  - template: "{{ .name"
    fails: this action is not closed with }}
  - template: "{{ }}"
    fails: a value is expected in place of }}
  - template: "{{ break }}"
    fails: "{{break}} is outside a range"
  - template: "{{ name }}"
    fails: there is no function name. With goTemplate, a parameter is written .name
  - template: '{{ .name "x" }}'
    fails: only a function takes arguments
  - template: '{{ "x" | .name }}'
    fails: only a function can follow |
  - template: '{{ "}}" }} }} { {{ "{{" }}'
    gives: "}} }} { {{"
comparisons:
  - template: '{{ and 1 0 (fail "no") }} {{ or "" .name (fail "no") }} {{ not .list }} {{ .name | and 1 }} {{ or .missing .null }}'
    gives: 0 Web false Web <no value>
  - template: '{{ eq .name "a" "Web" }} {{ ne 1 2 }} {{ lt "a" "b" }} {{ le 2 2 }} {{ gt .half 0.1 }} {{ ge 1 2 }} {{ eq .missing "a" }} {{ eq .null nil }} {{ eq .n 3.0 }}'
    gives: true true true true true false false true true
  - template: "{{ eq .n 3 }}"
    fails: "eq: a float64 cannot be compared with an int"
  - template: "{{ lt .missing 1 }}"
    fails: "lt: a missing value cannot be compared with an int"
  - template: "{{ eq .list .list }}"
    fails: "eq: a list cannot be compared with a list"
  - template: '{{ len .list }} {{ len .map }} {{ len "é" }}'
    gives: 3 2 2
  - template: "{{ len .missing }}"
    fails: "len: a missing value has no length"
printing:
  - template: '{{ print 1 2 "a" 3 .null }}|{{ println 1 "a" }}'
    gives: "1 2a3 <nil>|1 a\n"
  - template: '{{ printf "%s %d %v %q %t %5s|%-5s|%05d|%+d|%x|%X|%o|%b|%c|%%" "a" 1 .list "a\"é\n" true "ab" "ab" -42 7 255 "hi" 8 5 65 }}'
    gives: a 1 [a b c] "a\"é\n" true    ab|ab   |-0042|+7|ff|6869|10|101|A|%
  - template: '{{ printf "%f %.2f %.0f %.0f %e %g %g %6.1f %.2s %.3g" .half 3.14159 2.5 3.5 1234.5 .big 0.00001 2.25 "abc" 1234.5 }}'
    gives: 0.500000 3.14 2 4 1.234500e+03 1.234567e+06 1e-05    2.2 ab 1.23e+03
  - template: '{{ printf "%d %s %s" .n 1 .missing }} {{ printf "%s" }} {{ printf "%s" 1 2 }} {{ printf "%[2]s %[1]s" "a" "b" }} {{ printf "%T %T %s" .n .map .list }}'
    gives: "%!d(float64=3) %!s(int=1) %!s(<nil>) %!s(MISSING) %!s(int=1)%!(EXTRA int=2) b a float64 map[string]interface {} [a b c]"
  - template: "{{ html \"<a href='x'>&\\\"\" }} {{ js \"a'<=\\n\" }} {{ urlquery \"a b/é~*\" }}"
    gives: "&lt;a href=&#39;x&#39;&gt;&amp;&#34; a\\'\\u003C\\u003D\\u000A a+b%2F%C3%A9~%2A"
strings:
  - template: '{{ lower .name }} {{ title "a-b c_d" }} {{ untitle "Ab Cd" }} {{ trim " a " }} {{ trimAll "-." "-.a.b-" }} {{ trimAll "-" "--" }} {{ trimPrefix "W" .name }} {{ trimSuffix "b" .name }} {{ nospace "a b" }}'
    gives: web A-B C_d ab cd a a.b  eb We ab
  - template: '{{ snakecase "FirstName" }} {{ kebabcase "HTTPServer" }} {{ kebabcase "my_app name" }} {{ camelcase "http_server-one" }} {{ snakecase "NoHTTPS" }}'
    gives: first_name http-server my-app-name HttpServerOne no_https
  - template: '{{ snakecase "http2xx" }} {{ snakecase "HTTP20xOK" }} {{ snakecase "Duration2m3s" }} {{ snakecase "Bld4Floor3rd" }} {{ kebabcase "app2" }} {{ kebabcase "k8sApp" }} {{ kebabcase "eu-west-1a" }} {{ kebabcase "a.B" }} {{ camelcase "GOLANG_IS_GREAT" }} {{ camelcase "myApp" }} {{ camelcase "a__b_" }}'
    gives: http_2xx http_20x_ok duration_2m3s bld4_floor_3rd app2 k-8s-app eu-west-1a a.b GolangIsGreat MyApp A_B_
  - template: '{{ trunc 2 .name }} {{ trunc -2 .name }} {{ trunc 9 .name }} {{ trunc -9 .name }} {{ substr 1 2 .name }} {{ substr 1 -1 .name }} {{ abbrev 5 "hello world" }} {{ initials "a b" }}'
    gives: We eb Web Web e eb he... ab
  - template: "{{ trunc .n .name }}"
    fails: "trunc: it takes an int, not a float64"
  - template: "{{ upper .missing }}"
    fails: "upper: it takes a string, not a missing value"
  - template: "{{ upper .n }}"
    fails: "upper: it takes a string, not a float64"
  - template: '{{ contains "e" .name }} {{ hasPrefix "W" .name }} {{ hasSuffix "W" .name }} {{ repeat 2 "ab" }} {{ replace "." "$&" "a.b" }} {{ replace "" "-" "ab" }} {{ plural "a" "b" 2 }}'
    gives: true true false abab a$&b -a-b- b
  - template: '{{ "a\nb" | indent 2 }}{{ "a" | nindent 1 }}'
    gives: "  a\n  b\n a"
  - template: '{{ quote .name .n .missing }} {{ squote 1 }} {{ cat "a" 1 nil }} {{ toString .big }} {{ toString .missing }} {{ toStrings .list }} {{ join "," .list }} {{ join "," "a" }} {{ join "," .missing }}'
    gives: "\"Web\" \"3\" '1' a 1 1.234567e+06 <nil> [a b c] a,b,c a "
  - template: '{{ splitList "/" "a/b" }} {{ (split "/" "a/b")._1 }} {{ splitn "/" 2 "a/b/c" }} {{ splitList "" "ab" }} {{ splitList "," "" | len }}'
    gives: "[a b] b map[_0:a _1:b/c] [a b] 1"
  - template: '{{ base "a/b/" }} {{ base "" }} {{ dir "a/b/c" }} {{ dir "a" }} {{ dir "/a" }} {{ ext "a.b/c.tar.gz" }} {{ clean "a//b/../c/" }} {{ isAbs "/a" }} {{ osBase "a/b" }}'
    gives: b . a/b . / .gz a/c true b
  - template: '{{ normalize "_My App.v1_" }} {{ slugify "feat/Add..Thing_2" }} {{ slugify 12 "feat/add-new-thing" }} {{ slugify 12 false "feat/add-new-thing" }} {{ slugify 3 "feature-x" }} {{ slugify 9 false "feat/add-new" }} {{ slugify 8 "feat/add-new" }}'
    gives: my-app.v1 feat-add-thing-2 feat-add-new feat-add-new fea feat-add feat-add
lists, dicts and defaults:
  - template: '{{ .missing | default "d" }} {{ default 1 .n }} {{ default "d" false }} {{ default "d" list }} {{ empty .empty }} {{ coalesce .null "" "c" }} {{ ternary "a" "b" .yes }} {{ all 1 0 }} {{ any 1 0 }}'
    gives: d 3 d d true c a false true
  - template: '{{ ternary "a" "b" "true" }}'
    fails: "ternary: it takes a bool, not a string"
  - template: '{{ fail "stop" }}'
    fails: "fail: stop"
  - template: '{{ kindOf .n }} {{ kindOf .map }} {{ kindIs "slice" .list }} {{ kindOf .missing }} {{ typeOf .name }} {{ typeOf .labels }} {{ deepEqual .map (deepCopy .map) }}'
    gives: float64 map true invalid string map[string]string true
  - template: "{{ first .list }} {{ last .list }} {{ rest .list }} {{ initial .list }} {{ append .list 1 }} {{ prepend .list 1 }} {{ concat .list (list (list 1)) }} {{ reverse .list }} {{ first list }}"
    gives: a c [b c] [a b] [a b c 1] [1 a b c] [a b c [1]] [c b a] <no value>
  - template: '{{ uniq (list 1 1 "1") }} {{ without .list "a" }} {{ has "a" .list }} {{ has 1 .missing }} {{ compact (list "" 1) }} {{ slice .list 1 }} {{ slice .list 0 2 }} {{ chunk 2 .list }} {{ sortAlpha (list "b" 1 "a") }} {{ mustFirst .list }}'
    gives: "[1 1] [b c] true false [1] [b c] [a b] [[a b] [c]] [1 a b] a"
  - template: '{{ slice "abc" 1 }}'
    fails: "slice: it takes a list, not a string"
  - template: '{{ $d := dict "a" 1 "b" }}{{ $_ := set $d "c" 3 }}{{ $_ := unset $d "a" }}{{ $d }} {{ get $d "x" }}|{{ hasKey $d "c" }} {{ keys $d | sortAlpha }} {{ pick $d "c" }} {{ omit $d "c" }} {{ pluck "c" $d $d }} {{ values (dict "a" 1) }}'
    gives: "map[b: c:3] |true [b c] map[c:3] map[b:] [3 3] [1]"
  - template: '{{ dig "b" "c" "no" .map }} {{ dig "b" "x" "no" .map }} {{ dig "x" "y" "no" . }} {{ hasKey .missing "a" }} {{ dig "null" "no" . }}'
    gives: deep no no false <no value>
  - template: '{{ dig "name" "x" "no" . }}'
    fails: "dig: it takes a dict, not a string"
  - template: '{{ hasKey .labels "env" }}'
    fails: "hasKey: it takes a dict, not labels, annotations or values. Use index"
  - template: '{{ dig "labels" "env" "no" . }}'
    fails: "dig: it takes a dict, not labels, annotations or values. Use index"
  - template: '{{ hasKey .null "a" }}'
    fails: "hasKey: it takes a dict, not a missing value"
  - template: '{{ merge (dict "a" "" "b" (dict "x" 1) "c" 1 "e" false) (dict "a" 2 "b" (dict "x" 2 "y" 2) "c" 2 "d" 2 "e" true) }}'
    gives: map[a:2 b:map[x:1 y:2] c:1 d:2 e:true]
  - template: '{{ mergeOverwrite (dict "a" 1 "b" (dict "x" 1) "c" 1 "l" (list 1) "s" "s") (dict "a" "" "b" (dict "y" 2) "c" nil "l" list "s" (dict "x" 1)) }}'
    gives: "map[a: b:map[x:1 y:2] c:<nil> l:[] s:map[x:1]]"
  - template: '{{ merge (dict "b" dict "s" "s") (dict "b" (dict "y" 2) "n" nil "s" (dict "x" 1) "z" 0) }}'
    gives: map[b:map[y:2] s:s z:0]
numbers:
  - template: '{{ int "12" }} {{ int .half }} {{ int "x" }} {{ int "1.0" }} {{ int "010" }} {{ int true }} {{ int .big }} {{ atoi "07" }} {{ float64 "1.5" }} {{ int "1.5" }}'
    gives: 12 0 0 1 8 1 1234567 7 1.5 0
  - template: '{{ add 1 .n "2" }} {{ add1 1 }} {{ sub 1 3 }} {{ mul 2 3 4 }} {{ div -7 2 }} {{ mod -7 2 }} {{ max 1 5 }} {{ min 1 5 }} {{ floor 1.5 }} {{ ceil 1.5 }} {{ round 1.255 1 }} {{ add 9223372036854775807 1 }}'
    gives: 6 2 -2 24 -3 -1 5 1 1 2 1.3 -9223372036854775808
  - template: "{{ div 1 0 }}"
    fails: "div: it divides by zero"
  - template: "{{ until 3 }} {{ until -2 }} {{ untilStep 0 5 2 }} {{ untilStep 0 5 -1 }} {{ seq 3 }}|{{ seq 5 3 }}|{{ seq 0 2 5 }}|{{ seq 0 }}"
    gives: "[0 1 2] [0 -1] [0 2 4] [] 1 2 3|5 4 3|0 2 4|1 0"
regular expressions:
  - template: '{{ regexMatch "^W" .name }} {{ regexMatch "(" "a" }} {{ regexFind "[0-9]+" "a12b3" }} {{ regexFindAll "[0-9]+" "a12b3" -1 }} {{ regexFindAll "a*" "baab" -1 }} {{ regexQuoteMeta "a.b" }}'
    gives: true false 12 [12 3] [ aa ] a\.b
  - template: '{{ regexReplaceAll "(?P<x>a+)(b)" "aab-ab" "${2}$x|$1x|$$" }} {{ regexReplaceAllLiteral "a" "aa" "$0" }} {{ regexReplaceAll "a*" "baac" "-" }} {{ regexSplit ",\\s*" "a, b,c," -1 }} {{ regexSplit "," "a,b,c" 2 }} {{ regexSplit "" "abc" -1 }}'
    gives: baa||$-ba||$ $0$0 -b-c- [a b c ] [a b,c] [a b c]
  - template: '{{ regexFind "(" "a" }}'
    fails: 'regexFind: "(" is not a regular expression'
encodings:
  - template: '{{ b64enc "é" }} {{ b64dec "w6k=" }} {{ b32enc "abc" }} {{ b32dec "MFRGG===" }} {{ sha1sum "a" | trunc 8 }} {{ sha256sum "a" | trunc 8 }} {{ sha512sum "a" | trunc 8 }} {{ adler32sum "abc" }}'
    gives: w6k= é MFRGG=== abc 86f7e437 ca978112 1f40fc92 38600999
  - template: '{{ toJson .map }} {{ toJson (list "<" .big .half nil 1) }} {{ toRawJson "<" }} {{ toPrettyJson .map }} {{ toJson .missing }}'
    gives: "{\"a\":1,\"b\":{\"c\":\"deep\"}} [\"\\u003c\",1234567,0.5,null,1] \"<\" {\n  \"a\": 1,\n  \"b\": {\n    \"c\": \"deep\"\n  }\n} null"
  - template: '{{ (fromJson "{\"a\":[1,\"yes\"]}").a }} {{ fromJson "{" }}'
    gives: "[1 yes] <no value>"
  - template: '{{ toYaml (dict "b" (list 1 "2" (dict "x" "yes")) "a" "one\ntwo" "c" dict "d" nil "e" "" "f" .big "g" "a: b") }}'
    gives: "a: |-\n  one\n  two\nb:\n- 1\n- \"2\"\n- x: \"yes\"\nc: {}\nd: null\ne: \"\"\nf: 1234567\ng: 'a: b'"
  - template: '{{ toYaml "a" }}|{{ toYaml .missing }}|{{ toYaml list }}|{{ toYaml .labels }}|{{ toYaml "1.0" }}|{{ toYaml "{{x}}" }}'
    gives: "a|null|[]|a-b: c\nenv: prod|\"1.0\"|'{{x}}'"
  - template: '{{ fromYaml "a: yes\nb: [1]" }} {{ fromYamlArray "- a" }} {{ fromYaml "" }}'
    gives: map[a:true b:[1]] [a] map[]
  - template: '{{ fromYaml "- a" }}'
    fails: "fromYaml: the argument holds no map"
versions:
  - template: '{{ semverCompare ">=1.28" "v1.29.3" }} {{ semverCompare ">=1.28" "1.29.3-gke.1" }} {{ semverCompare ">=1.28-0" "1.29.3-gke.1" }} {{ semverCompare "~1.2, != 1.2.3" "1.2.3" }} {{ semverCompare "^1 || 3.x" "3.1" }} {{ semverCompare "1.2 - 1.4" "1.4.5" }} {{ semverCompare "> 1.2" "1.2.5" }} {{ semverCompare "<1.30" "1.29" }} {{ semverCompare "*" "1" }} {{ semverCompare "^0.2.1" "0.3.0" }} {{ semverCompare "=1.2" "1.2.9" }}'
    gives: true false true false true true false true true false true
  - template: '{{ $v := semver "v1.2.3-rc.1+b" }}{{ $v.Major }} {{ $v.Minor }} {{ $v.Patch }} {{ $v.Prerelease }} {{ $v.Metadata }} {{ $v.Original }} {{ $v }}'
    gives: 1 2 3 rc.1 b v1.2.3-rc.1+b 1.2.3-rc.1+b
  - template: '{{ semverCompare ">1" "x" }}'
    fails: 'semverCompare: "x" is not a version'
  - template: '{{ semverCompare "nope" "1" }}'
    fails: 'semverCompare: "nope" is not a constraint on versions'
