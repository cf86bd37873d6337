package typescript

import (
	"regexp"
	"strings"
)

// isPredeclared reports whether the language, a browser, Node or a test runner provides a name.
// The list need not be whole: a global that it lacks only counts as an unresolved use.
func isPredeclared(name string) bool {
	return strings.Contains(globalNames, " "+name+" ") || globalFamilies.MatchString(name)
}

var globalFamilies = regexp.MustCompile(`^(HTML|SVG|CSS|DOM|IDB|RTC|WebGL)|(Event|Observer|\dArray)$`)

const globalNames = " " +
	"AbortController AbortSignal AggregateError Array ArrayBuffer ArrayBufferLike ArrayBufferView ArrayLike " +
	"AsyncGenerator AsyncIterable AsyncIterableIterator AsyncIterator Atomics Audio Awaited BigInt Blob BodyInit " +
	"Boolean BroadcastChannel Buffer BufferEncoding Bun Capitalize Comment ConstructorParameters Crypto CryptoKey " +
	"DataView Date Deno Disposable Document DocumentFragment Element Error ErrorOptions EvalError EventListener " +
	"EventSource EventTarget Exclude Extract File FileList FileReader FinalizationRegistry FormData Function " +
	"Generator Headers HeadersInit Image Infinity InstanceType Intl Iterable IterableIterator Iterator IteratorResult " +
	"JSON JSX Location Lowercase Map Math MessageChannel MessagePort NaN NoInfer Node NodeJS NodeList NonNullable " +
	"Notification Number Object Omit Parameters Partial Pick Promise PromiseLike PromiseSettledResult " +
	"PropertyDescriptor PropertyKey Proxy Range RangeError ReadableStream Readonly ReadonlyArray ReadonlyMap " +
	"ReadonlySet Record ReferenceError Reflect RegExp RegExpMatchArray Request RequestInfo RequestInit Required " +
	"Response ResponseInit ReturnType Selection Set SharedArrayBuffer Storage String Symbol SyntaxError " +
	"TemplateStringsArray Text TextDecoder TextEncoder ThisType TransformStream TypeError URIError URL " +
	"URLSearchParams Uncapitalize Uppercase WeakMap WeakRef WeakSet WebAssembly WebSocket Window Worker " +
	"WritableStream XMLHttpRequest __dirname __filename addEventListener afterAll afterEach alert any arguments atob " +
	"beforeAll beforeEach bigint boolean btoa caches cancelAnimationFrame cancelIdleCallback clearImmediate " +
	"clearInterval clearTimeout close confirm console crypto customElements decodeURI decodeURIComponent define " +
	"describe document encodeURI encodeURIComponent escape eval event expect exports fetch getComputedStyle " +
	"getSelection global globalThis history indexedDB isFinite isNaN it jest localStorage location matchMedia module " +
	"navigator never null number object open parseFloat parseInt performance postMessage process prompt " +
	"queueMicrotask removeEventListener requestAnimationFrame requestIdleCallback require screen self sessionStorage " +
	"setImmediate setInterval setTimeout string structuredClone symbol test undefined unescape unknown vi void window "
