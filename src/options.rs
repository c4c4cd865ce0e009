//! The `java` command line. The CLI, the API and the page all hand their options to this one parser.

use std::fmt;

use crate::events::ClassLog;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum JavaVersion {
    Java8,
    #[default]
    Java25,
}

impl JavaVersion {
    pub fn from_number(number: u32) -> Option<Self> {
        [Self::Java8, Self::Java25].into_iter().find(|version| version.number() == number)
    }

    pub fn number(self) -> u32 {
        match self {
            Self::Java8 => 8,
            Self::Java25 => 25,
        }
    }
}

/// What the VM does once it has booted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Launch {
    /// The command line named nothing to run.
    #[default]
    Nothing,
    Class(String),
    Jar(String),
    /// Print the version and exit: `-version` to standard error, `--version` to standard output.
    Version {
        to_stdout: bool,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Execution {
    /// Interpret, and compile what is hot.
    #[default]
    Mixed,
    /// `-Xint`
    Interpreted,
    /// `-Xcomp`: compile every method at its first call.
    Compiled,
}

/// The `-ea` and `-da` family, in the shape of `java.lang.AssertionStatusDirectives`. Later entries win.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Assertions {
    /// The default for classes that have a loader.
    pub user: bool,
    /// The default for the bootstrap loader's classes.
    pub system: bool,
    pub classes: Vec<(String, bool)>,
    /// Each covers its subpackages. The unnamed package is `""`.
    pub packages: Vec<(String, bool)>,
}

impl Assertions {
    /// Whether assertions are on in the class of this binary name, as `Class.desiredAssertionStatus0` answers.
    pub fn enabled_for(&self, class: &str, is_system: bool) -> bool {
        let last_rule = |rules: &[(String, bool)], name: &str| rules.iter().rfind(|rule| rule.0 == name).map(|r| r.1);
        let mut packages = class.rmatch_indices('.').map(|(end, _)| &class[..end]);
        last_rule(&self.classes, class)
            .or_else(|| match class.contains('.') {
                true => packages.find_map(|package| last_rule(&self.packages, package)),
                false => last_rule(&self.packages, ""),
            })
            .unwrap_or(if is_system { self.system } else { self.user })
    }

    fn add(&mut self, scope: Option<&str>, enabled: bool) {
        match scope.map(|scope| (scope, scope.strip_suffix("..."))) {
            None => self.user = enabled,
            Some((_, Some(package))) => self.packages.push((package.to_owned(), enabled)),
            Some((class, None)) => self.classes.push((class.to_owned(), enabled)),
        }
    }
}

/// A parsed command line. Paths are the guest's, and sizes are in bytes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub java: JavaVersion,
    pub launch: Launch,
    pub args: Vec<String>,
    /// The VM options as given, for `RuntimeMXBean.getInputArguments`.
    pub vm_arguments: Vec<String>,
    /// As given, wildcards included. See [`Options::class_path_property`].
    pub class_path: Option<String>,
    pub boot_append: Vec<String>,
    pub boot_prepend: Vec<String>,
    /// From `-D`, and the `jdk.module.*` ones by which HotSpot passes module options to the library. Later ones win.
    pub properties: Vec<(String, String)>,
    pub assertions: Assertions,
    pub max_heap: Option<u64>,
    pub stack_size: Option<u64>,
    pub max_metaspace: Option<u64>,
    pub execution: Execution,
    pub enable_preview: bool,
    /// `-Xverify:none`
    pub skip_verification: bool,
    /// `-XX:+StressGC`: collect very often, to find missing roots.
    pub stress_gc: bool,
    /// `-Xshare:off`: start without a snapshot.
    pub cold_boot: bool,
    pub class_log: ClassLog,
}

/// A refused command line. The message names the option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionError(pub String);

impl fmt::Display for OptionError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for OptionError {}

const CLASS_PATH_OPTIONS: [&str; 3] = ["-cp", "-classpath", "--class-path"];

/// Each with the prefix of its numbered system properties.
const MODULE_OPTIONS: [(&str, &str); 5] = [
    ("--add-opens", "jdk.module.addopens."),
    ("--add-exports", "jdk.module.addexports."),
    ("--add-reads", "jdk.module.addreads."),
    ("--add-modules", "jdk.module.addmods."),
    ("--enable-native-access", "jdk.module.enable.native.access."),
];

/// A 32-bit memory holds the heap, the room to copy it, and the VM itself.
const HEAP_LIMITS: (u64, u64) = (2 << 20, 2 << 30);
const STACK_LIMITS: (u64, u64) = (64 << 10, 1 << 30);

impl Options {
    /// Parses `[options] [MainClass | -jar app.jar] [args...]`.
    pub fn parse(java: JavaVersion, arguments: &[String]) -> Result<Self, OptionError> {
        let mut options = Self { java, ..Self::default() };
        options.class_log.unified = java > JavaVersion::Java8;
        let mut rest = arguments.iter();
        let mut is_jar = false;
        while let Some(argument) = rest.next() {
            match argument.as_str() {
                "-jar" => is_jar = true,
                "-version" | "--version" => {
                    options.launch = Launch::Version { to_stdout: argument == "--version" };
                    return Ok(options);
                }
                name if Self::takes_value(name) => {
                    let value = rest.next().ok_or_else(|| OptionError(format!("{name} needs a value after it")))?;
                    options.apply_valued(name, value)?;
                }
                // `@file` is the launcher's way to read options from a file.
                option if option.starts_with(['-', '@']) => match option.split_once('=') {
                    Some((name, value)) if name.starts_with("--") && Self::takes_value(name) => {
                        options.apply_valued(name, value)?;
                    }
                    _ => options.apply(option)?,
                },
                target => {
                    options.launch = if is_jar { Launch::Jar } else { Launch::Class }(target.to_owned());
                    options.args = rest.cloned().collect();
                    return Ok(options);
                }
            }
        }
        if is_jar { Err(OptionError("-jar needs the name of a jar after it".into())) } else { Ok(options) }
    }

    /// Whether the next argument belongs to this option.
    pub fn takes_value(option: &str) -> bool {
        CLASS_PATH_OPTIONS.contains(&option) || MODULE_OPTIONS.iter().any(|(name, _)| *name == option)
    }

    /// The last value given for a system property.
    pub fn property(&self, name: &str) -> Option<&str> {
        self.properties.iter().rfind(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// The value of `java.class.path`. `list` names the files of a folder, to expand `dir/*` into its jars.
    pub fn class_path_property(&self, mut list: impl FnMut(&str) -> Vec<String>) -> String {
        if let Launch::Jar(jar) = &self.launch {
            return jar.clone();
        }
        let default = if self.java == JavaVersion::Java8 { "." } else { "" };
        let expand = |entry: &str| {
            let Some(folder) = entry.strip_suffix('*').filter(|f| f.is_empty() || f.ends_with('/')) else {
                return entry.to_owned();
            };
            let mut jars = list(if folder.is_empty() { "." } else { folder });
            jars.retain(|name| name.ends_with(".jar") || name.ends_with(".JAR"));
            jars.sort();
            let paths: Vec<_> = jars.iter().map(|name| format!("{folder}{name}")).collect();
            if paths.is_empty() { entry.to_owned() } else { paths.join(":") }
        };
        self.class_path.as_deref().unwrap_or(default).split(':').map(expand).collect::<Vec<_>>().join(":")
    }

    /// The value of `sun.java.command`.
    pub fn command_property(&self) -> String {
        match &self.launch {
            Launch::Class(target) | Launch::Jar(target) => {
                [std::slice::from_ref(target), &self.args].concat().join(" ")
            }
            Launch::Nothing | Launch::Version { .. } => String::new(),
        }
    }

    fn apply_valued(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let Some((_, prefix)) = MODULE_OPTIONS.iter().find(|(option, _)| *option == name) else {
            self.class_path = Some(value.to_owned());
            return Ok(());
        };
        self.require(JavaVersion::Java25, name)?;
        let number = self.properties.iter().filter(|(key, _)| key.starts_with(prefix)).count();
        self.properties.push((format!("{prefix}{number}"), value.to_owned()));
        self.vm_arguments.push(format!("{name}={value}"));
        Ok(())
    }

    fn apply(&mut self, option: &str) -> Result<(), OptionError> {
        let (name, scope) = option.split_once(':').map_or((option, None), |(name, scope)| (name, Some(scope)));
        match (name, scope) {
            ("-ea" | "-enableassertions", _) => self.assertions.add(scope, true),
            ("-da" | "-disableassertions", _) => self.assertions.add(scope, false),
            ("-esa" | "-enablesystemassertions", None) => self.assertions.system = true,
            ("-dsa" | "-disablesystemassertions", None) => self.assertions.system = false,
            ("-Xint", None) => self.execution = Execution::Interpreted,
            ("-Xcomp", None) => self.execution = Execution::Compiled,
            ("-Xmixed", None) => self.execution = Execution::Mixed,
            ("-Xshare", Some(mode @ ("auto" | "off"))) => self.cold_boot = mode == "off",
            ("-Xverify", Some("none")) | ("-noverify", None) => self.skip_verification = true,
            ("-Xverify", Some("remote")) => self.skip_verification = false,
            ("-XX", Some("+StressGC")) => self.stress_gc = true,
            ("-verbose", None | Some("class")) => (self.class_log.load, self.class_log.unload) = (true, true),
            ("-XX", Some("+TraceClassLoading")) => {
                self.require(JavaVersion::Java8, option)?;
                self.class_log.load = true;
            }
            ("-XX", Some("+TraceClassUnloading")) => {
                self.require(JavaVersion::Java8, option)?;
                self.class_log.unload = true;
            }
            ("-Xlog", Some(selections)) => {
                self.require(JavaVersion::Java25, option)?;
                for selection in selections.split(',') {
                    match selection.strip_suffix("=info").unwrap_or(selection) {
                        "class+load" => self.class_log.load = true,
                        "class+unload" => self.class_log.unload = true,
                        _ => return Err(unsupported(option)),
                    }
                }
            }
            ("-Xbootclasspath/a", Some(path)) => self.boot_append.extend(path_entries(path)),
            ("-Xbootclasspath/p", Some(path)) => {
                self.require(JavaVersion::Java8, name)?;
                self.boot_prepend.splice(..0, path_entries(path));
            }
            ("--enable-preview", None) => {
                self.require(JavaVersion::Java25, option)?;
                self.enable_preview = true;
            }
            _ => self.apply_prefixed(option)?,
        }
        self.vm_arguments.push(option.to_owned());
        Ok(())
    }

    fn apply_prefixed(&mut self, option: &str) -> Result<(), OptionError> {
        if let Some(property) = option.strip_prefix("-D") {
            match property.split_once('=').unwrap_or((property, "")) {
                ("java.class.path", path) => self.class_path = Some(path.to_owned()),
                (name, value) => {
                    if name == "java.ext.dirs" {
                        self.require(JavaVersion::Java8, "-Djava.ext.dirs")?;
                    }
                    self.properties.push((name.to_owned(), value.to_owned()));
                }
            }
        } else if let Some(size) = option.strip_prefix("-Xmx") {
            self.max_heap = Some(parse_size(option, size, HEAP_LIMITS)?);
        } else if let Some(size) = option.strip_prefix("-Xms") {
            // Only a hint to HotSpot too; our heap grows as it is used.
            parse_size(option, size, (0, HEAP_LIMITS.1))?;
        } else if let Some(size) = option.strip_prefix("-Xss") {
            self.stack_size = Some(parse_size(option, size, STACK_LIMITS)?);
        } else if let Some(size) = option.strip_prefix("-XX:MaxMetaspaceSize=") {
            self.max_metaspace = Some(parse_size(option, size, (0, u64::MAX))?);
        } else {
            return Err(unsupported(option));
        }
        Ok(())
    }

    fn require(&self, java: JavaVersion, option: &str) -> Result<(), OptionError> {
        if self.java == java {
            return Ok(());
        }
        let (needed, chosen) = (java.number(), self.java.number());
        Err(OptionError(format!("Java {chosen} has no option {option}. Choose Java {needed} to use it.")))
    }
}

fn unsupported(option: &str) -> OptionError {
    OptionError(format!("Glassjar does not support the option {option}"))
}

fn path_entries(path: &str) -> impl Iterator<Item = String> {
    path.split(':').filter(|entry| !entry.is_empty()).map(str::to_owned)
}

fn parse_size(option: &str, size: &str, (least, most): (u64, u64)) -> Result<u64, OptionError> {
    let units = [(['k', 'K'], 10), (['m', 'M'], 20), (['g', 'G'], 30)];
    let (digits, shift) =
        units.iter().find_map(|&(unit, shift)| Some((size.strip_suffix(unit)?, shift))).unwrap_or((size, 0));
    match digits.parse::<u64>().ok().and_then(|number| number.checked_mul(1 << shift)) {
        None => Err(OptionError(format!("{option} is not a valid size. Write it as 512k, 64m or 1g."))),
        Some(bytes) if bytes < least => Err(OptionError(format!("{option} is below the minimum of {}k", least >> 10))),
        Some(bytes) if bytes > most => Err(OptionError(format!("{option} is above the maximum of {}m", most >> 20))),
        Some(bytes) => Ok(bytes),
    }
}

#[cfg(test)]
mod tests {
    use super::JavaVersion::{Java8, Java25};
    use super::*;

    fn parse(java: JavaVersion, line: &str) -> Result<Options, OptionError> {
        Options::parse(java, &line.split_whitespace().map(str::to_owned).collect::<Vec<_>>())
    }

    #[test]
    fn arguments_after_the_main_class_are_the_program_s() {
        let options = parse(Java25, "-Xmx64m -Da=b:c=d -Dflag -cp lib Main -ea x").unwrap();
        assert_eq!(options.launch, Launch::Class("Main".into()));
        assert_eq!(options.command_property(), "Main -ea x");
        assert_eq!(options.max_heap, Some(64 << 20));
        assert_eq!((options.property("a"), options.property("flag")), (Some("b:c=d"), Some("")));
        assert!(!options.assertions.user);
    }

    #[test]
    fn a_jar_replaces_the_class_path() {
        let options = parse(Java8, "-cp lib -jar -ea app.jar x").unwrap();
        assert_eq!(options.launch, Launch::Jar("app.jar".into()));
        assert_eq!(options.class_path_property(|_| vec![]), "app.jar");
    }

    #[test]
    fn a_wildcard_stands_for_a_folder_s_jars() {
        let options = parse(Java25, "--class-path=classes:lib/*:empty/* Main").unwrap();
        let list = |folder: &str| match folder {
            "lib/" => vec!["b.JAR".into(), "notes.txt".into(), "a.jar".into()],
            _ => vec![],
        };
        assert_eq!(options.class_path_property(list), "classes:lib/a.jar:lib/b.JAR:empty/*");
    }

    #[test]
    fn module_options_become_numbered_properties() {
        let options = parse(Java25, "--add-opens a/b=C --add-opens=d/e=F Main").unwrap();
        assert_eq!(options.property("jdk.module.addopens.0"), Some("a/b=C"));
        assert_eq!(options.property("jdk.module.addopens.1"), Some("d/e=F"));
    }

    #[test]
    fn the_most_specific_assertion_rule_wins() {
        let assertions = parse(Java8, "-ea:a... -da:a.b... -ea:a.b.Kept -ea:... Main").unwrap().assertions;
        let enabled = ["a.X", "a.b.c.X", "a.b.Kept", "ab.X", "Main"].map(|class| assertions.enabled_for(class, false));
        assert_eq!(enabled, [true, false, true, false, true]);
    }

    #[test]
    fn refusals_name_the_option() {
        for (java, line, message) in [
            (Java25, "-XX:+UseZGC Main", "Glassjar does not support the option -XX:+UseZGC"),
            (Java25, "@options Main", "Glassjar does not support the option @options"),
            (Java25, "-Xlog:gc Main", "Glassjar does not support the option -Xlog:gc"),
            (Java25, "-Djava.ext.dirs=x", "Java 25 has no option -Djava.ext.dirs. Choose Java 8 to use it."),
            (Java8, "--add-opens a/b=C", "Java 8 has no option --add-opens. Choose Java 25 to use it."),
            (Java8, "-Xmx64mb", "-Xmx64mb is not a valid size. Write it as 512k, 64m or 1g."),
            (Java8, "-Xmx8g", "-Xmx8g is above the maximum of 2048m"),
            (Java8, "-cp", "-cp needs a value after it"),
            (Java8, "-jar", "-jar needs the name of a jar after it"),
        ] {
            assert_eq!(parse(java, line), Err(OptionError(message.into())));
        }
    }
}
