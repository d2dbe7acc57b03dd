label.proposal: Propuesta
label.action: Acción
label.target: Destino
label.arguments: Argumentos
label.changes: Qué cambió
label.scope: Ámbito
label.proposer: Propuesta por
label.reason: Según el modelo
label.approvals: Aprobaciones
label.state: Estado
label.decide_by: Decidir antes de
label.start_by: Iniciar antes de
label.digest: Hash
label.output: Resultado
label.error: Error
label.comment: Comentario
label.warning: Atención
label.history: Historial
label.created: Fecha
label.facts: Según la aplicación
label.rule: Regla

proposal.revision: "revisión {{.Revision}}"
proposal.target_is_proposer: la aplicación que la propuso
label.budget: Presupuesto
label.conversation: Conversación
role.user: Cliente
role.assistant: Asistente
role.tool: Herramienta
proposal.defaulted: "Se omitieron estos campos, y Visto puso sus valores predeterminados: {{.Names}}."
proposal.waits_for_customer: Esto se ejecuta en la aplicación. Si no tiene un proceso en segundo plano, una aprobación tardía solo surte efecto cuando el cliente vuelva a escribir, y caduca si no lo hace.
budget.use: "{{.Name}}: esto suma {{.Amount}} a un total de {{.Before}}; el límite es {{.Limit}} en {{.Window}}."
budget.over: "Así se supera el límite. Aprobaciones necesarias por ello: {{.Quorum}}."
budget.over_groups: "Así se supera el límite. Aprobaciones necesarias por ello: {{.Quorum}}, de {{.Groups}}."
proposal.unchecked: Nadie lo ha comprobado. Guíate por los argumentos.
proposal.repeat: "Repite la propuesta {{.ID}}, que sigue abierta o es reciente."
proposal.approvals: "{{.Given}} de {{.Quorum}}"
proposal.from_groups: "del grupo {{.Groups}}"
proposal.with_passkey: con llave de acceso
proposal.approved_by: "aprobada por {{.Name}}"
proposal.rejected_by: "rechazada por {{.Name}}"
proposal.output_cut: El resultado está recortado.
proposal.contradicted: Después de que alguien la cerrara, la propia acción informó lo contrario. Compruébalo de nuevo.
proposal.paused: Está en pausa y no se iniciará hasta que quien administra la reanude.
proposal.restored: Proviene de una copia de seguridad y quizá ya se ejecutó, diga lo que diga su estado. Compruébalo antes de aprobarla.
proposal.erased: Sus textos se borraron al terminar el plazo de conservación.

state.pending: A la espera de una decisión.
state.approved: Aprobada, aún sin iniciar.
state.running: En ejecución.
state.unknown: Resultado desconocido. Puede haber surtido efecto o no, y alguien debe comprobarlo.
state.succeeded: Completada.
state.failed: Falló. Estaba autorizada, pero no surtió efecto.
state.rejected: Rechazada. No se ejecutó nada.
state.expired: Vencida. No se ejecutó nada.
state.canceled: Cancelada. No se ejecutó nada.

cause.not_decided_in_time: Nadie decidió a tiempo.
cause.not_started_in_time: Se aprobó, pero no se inició a tiempo.
cause.withdrawn: "{{.Name}} la retiró."
cause.definition_changed: Cambió la definición de la acción.
cause.proposer_disabled: No necesitaba aprobación, pero quien la propuso fue desactivado o perdió el permiso para esta acción antes de que se iniciara.
cause.denied_by_rule: Una regla o un presupuesto la denegó, después de que cambiaran sus datos o las reglas.
cause.altered: Su copia guardada había sido alterada.
cause.resolved: "{{.Name}} lo comprobó y la cerró."
cause.facts_unsteady: Los datos de la aplicación cambiaron tras cada aprobación. La consulta debería omitir lo que cambia siempre, como la hora.

prompt.phrase: "Escribe \"{{.Phrase}}\" para aprobar, o \"rechazar\" y un comentario:"
prompt.unclear: Esa no es una de las respuestas, así que no se decidió nada.
prompt.needs_service: Esta acción exige grupos, cuórum o una llave de acceso, y una terminal no puede acreditarlos. Usa visto serve.
prompt.undecided: No se decidió nada.

demo.intro: Un modelo propone esta acción. Nada se ejecuta hasta que la apruebes. (El modelo es simulado y nada sale de este equipo.)
demo.text: Gracias por escribirnos. Estamos revisando su solicitud y le responderemos en un día hábil.
demo.reason: El cliente espera una primera respuesta.
demo.prompt: "Escribe \"approve\" para guardar el borrador. Cualquier otra respuesta lo rechaza:"
demo.record: "Consulta el registro con: {{.Command}}"
demo.web: "Abre este enlace en un navegador de este equipo. Los borradores aprobados van a {{.Folder}}, que se elimina al pulsar Ctrl-C."
demo.order: Lamentamos el retraso del pedido 8841. Salió de nuestro almacén esta mañana y debería llegarle el viernes.
demo.order_reason: El cliente preguntó dónde está su pedido.
demo.invoice: Gracias por avisarnos de la factura. Le devolveremos el año completo, sin preguntas.
demo.invoice_reason: Un acuse de recibo rutinario. Un responsable ya lo aprobó.
demo.hidden: "Puede elegir una contraseña nueva en exam{{.Hidden}}ple.com/cuenta."
demo.hidden_reason: El cliente no puede iniciar sesión.
demo.description: Prepara un borrador de respuesta en este equipo. No envía nada.
demo.title: Borrador de respuesta
demo.request: Solicitud
demo.reply: Respuesta

chat.intro: Escribe como si fueras el cliente. Ctrl-D termina la conversación.
chat.prompt: "Cliente:"
chat.results_stand: Lo decidido y ejecutado arriba quedó registrado y no se ejecutará de nuevo.
chat.waiting: "{{.Action}} espera una decisión en el servicio: {{.Where}}"

refusal.forbidden: No tienes permiso para eso.
refusal.not_found: No se encontró esa propuesta.
refusal.stale_digest: La propuesta cambió desde que se mostró, así que no se hizo nada. Léela de nuevo.
refusal.wrong_state: El estado de la propuesta ya no lo permite.
refusal.too_large: Eso supera un límite.
refusal.unknown_action: Esa acción no está en la lista.
refusal.invalid_arguments: Los argumentos no son válidos.
refusal.invalid_request: La solicitud no es válida.
refusal.secret_in_proposal: La propuesta contiene una credencial.
refusal.idempotency_conflict: Esa clave de idempotencia pertenece a otra solicitud.
refusal.unauthenticated: No has iniciado sesión.
refusal.too_many_requests: Hubo demasiadas solicitudes.
refusal.unavailable: Visto no pudo completar la solicitud. Comprueba cómo quedó antes de reintentar.
refusal.no_page: Esa página no existe.
refusal.signed_out: No has iniciado sesión, así que no se hizo nada.
refusal.cross_origin: Ese formulario vino de otro sitio, así que no se hizo nada.
refusal.bad_form: El formulario era demasiado grande o no llegó completo. Vuelve atrás e inténtalo de nuevo.
refusal.bad_fields: No se guardó nada. Corrige los campos marcados.
refusal.unchanged: No cambiaste nada, así que la propuesta sigue igual.
refusal.say_what_you_found: Escribe qué encontraste, para que quede registrado.
refusal.wrong_password: El nombre o la contraseña no son correctos.
refusal.weak_password: La contraseña necesita al menos 12 caracteres.
refusal.passwords_differ: Las dos contraseñas no coinciden.
refusal.bad_name: El nombre lleva letras y cifras, o es un correo electrónico, y no tiene espacios.
refusal.too_many_tries: Hubo demasiados intentos. Espera un minuto.
refusal.bad_invitation: Esta invitación ya se usó, se reemplazó o venció. Inicia sesión o pide otra.
refusal.bad_passkey: No se aceptó la llave de acceso. Inténtalo de nuevo.
refusal.no_passkey: Aún no tienes una llave de acceso. Añade una en tu cuenta.
refusal.no_passkeys_here: Aquí no hay llaves de acceso. Requieren el servicio de Visto, con una dirección HTTPS como public_url.
refusal.last_way_in: Es tu única forma de entrar. Añade antes otra llave de acceso o una contraseña.
refusal.needs_proof: No se cambió nada. Confirma que eres tú e inténtalo de nuevo.
refusal.use_provider: Esa cuenta usa inicio de sesión único.
refusal.provider_failed: El inicio de sesión único no se completó. Inténtalo de nuevo; si persiste, la causa está en el registro del servicio.
refusal.not_admitted: "No se te pudo dar acceso. Consulta a quien administra: el registro del servicio dice por qué."
refusal.admins_only: Esa página es para quienes administran.
refusal.auditors_only: Esa página es para quienes administran o auditan.
refusal.own_account: Otra persona que administre debe desactivar tu cuenta o quitarte los permisos.
refusal.too_late: Tu respuesta no se registró, porque la propuesta ya había avanzado. Así está ahora.
refusal.denied_by_rule: Una regla no lo permite.

event.proposed: Propuesta
event.revised: Modificada, lo que anula las aprobaciones previas
event.approved: Aprobada
event.rejected: Rechazada
event.allowed: Permitida sin preguntar a nadie
event.approval_voided: Quien aprobó perdió el permiso, y su aprobación quedó anulada
event.claimed: Iniciada
event.result: Resultado registrado
event.resolved: Resultado confirmado
event.expired: Vencida
event.canceled: Cancelada
event.refused: Se denegó un intento
event.late_result: Llegó un resultado después de cerrarla
event.context_changed: Se actualizó la conversación
event.delayed: Aplazada, porque no se pudieron obtener los datos de la aplicación
event.erased: Se borraron sus textos

login.prompt: "Token para {{.Server}}:"
login.done: "Sesión iniciada en {{.Server}} como {{.Name}}."

list.empty: No hay propuestas así.
list.count: "{{.Shown}} de {{.Total}}."

review.position: "Propuesta {{.Position}} de {{.Total}}"
review.prompt: "Escribe \"{{.Phrase}}\", \"rechazar\" y un comentario, \"omitir\" o \"salir\":"
review.empty: No hay nada pendiente para ti.
review.unknown: "Resultados desconocidos por comprobar: {{.Total}}. Consúltalos con: {{.Command}}"
review.passkey: "Requiere una llave de acceso, así que decide en la bandeja: {{.URL}}"

language.name: Español

menu.skip: Saltar al contenido
menu.name: Menú principal
menu.queue: Pendientes
menu.people: Personas
menu.account: Tu cuenta
menu.language: Idioma
menu.sign_out: Cerrar sesión
menu.operations: Operación
menu.reports: Informes

brief.pending: Pendiente
brief.approved: Aprobada, sin iniciar
brief.running: En ejecución
brief.unknown: Resultado desconocido
brief.succeeded: Completada
brief.failed: Falló
brief.rejected: Rechazada
brief.expired: Vencida
brief.canceled: Cancelada

left.days: "quedan {{.Number}} días"
left.hours: "quedan {{.Number}} horas"
left.minutes: "quedan {{.Number}} minutos"
left.moments: menos de 2 minutos

queue.title: Esperan tu decisión
queue.empty_hint: Las propuestas nuevas aparecen aquí al llegar.
queue.unknown: Resultados por comprobar
queue.unknown_count: {one: "Hay {{.Count}} resultado por comprobar", many: "Hay {{.Count}} resultados por comprobar", other: "Hay {{.Count}} resultados por comprobar"}
queue.unknown_hint: Se iniciaron y no se sabe si surtieron efecto. No se ejecutarán de nuevo.
queue.repeat: Repetida
queue.more: Página siguiente
queue.back: Volver a las pendientes
queue.offline: No hay conexión, así que esta lista no se actualiza.

history.search: Buscar
history.any: Cualquiera
history.filter: Filtrar
history.all: Mostrar todo
history.from: Desde
history.to: Hasta
history.utc: Una fecha se refiere a ese día en UTC.
history.csv: Descargar en CSV

outcome.approved: Aprobadas sin cambios
outcome.edited: Editadas
outcome.rejected: Rechazadas
outcome.expired: Vencidas
outcome.canceled: Canceladas
outcome.waiting: Pendientes
outcome.unasked: Sin consultar

report.show: Mostrar
report.proposals: Propuestas
report.see_proposals: Ver estas propuestas
report.still_waiting: {one: "{{.Count}} propuesta lleva más de 4 horas esperando", many: "{{.Count}} propuestas llevan más de 4 horas esperando", other: "{{.Count}} propuestas llevan más de 4 horas esperando"}
report.slow: Espera demasiado
report.slow_finding: "{{.Late}} de {{.Total}} ({{.Share}}) tardaron más de 4 horas o vencieron."
report.none_slow: En ninguna acción 1 de cada 10 propuestas tardó más de 4 horas o venció.
report.unchanged: Siempre se aprueba sin cambios
report.unchanged_finding: "{{.Total}} aprobadas, ninguna editada ni rechazada. Una regla con un presupuesto evitaría consultar."
report.none_unchanged: Ninguna acción tuvo 20 aprobaciones o más sin una edición ni un rechazo.
report.by_action: Por acción
report.about_actions: Los porcentajes son de las propuestas que alguien decidió o que vencieron sin decisión.
report.by_day: Por día (UTC)
report.about_days: Cada propuesta cuenta en el día en que se hizo, tal como está ahora.
report.day: Día
report.days_in_column: "{{.Number}} días por columna"
report.waits: Tiempo hasta la decisión
report.about_waits: Desde la propuesta hasta la decisión que la aprobó o rechazó, con noches y fines de semana.
report.wait: Tiempo
report.decisions: Decisiones
report.share: Porcentaje
report.mean_wait: Espera media
report.wait_of_most: 9 de 10 esperaron
report.by_approver: Por persona
report.about_approvers: Qué hizo cada persona, y cuánto después de la propuesta. Si intervinieron dos, cuenta para ambas.
report.approver: Persona
report.budgets: Presupuestos
report.about_budgets: Totales de todo el período y de todos los clientes. Lo que terminó sin efecto se devolvió y no se incluye.
report.within: Dentro del límite
report.over: Sobre el límite
report.taken: Total comprometido
report.spent: Ya ejecutado
report.states: Cómo están
report.about_states: Una propuesta aprobada aún puede fallar, ser retirada o vencer antes de iniciarse.

page.arguments: Exactamente lo que se propone
page.no_arguments: No tiene datos.
page.json: JSON exacto
page.empty_text: texto vacío
page.absent: sin indicar
page.before: Antes
page.after: Ahora
page.hidden: Contiene caracteres que normalmente no se ven. Cada uno aparece marcado abajo con su código y se enviará tal cual.
page.repeat: Hace poco se propuso lo mismo, y quizá ya se hizo.
page.repeat_link: Ver la anterior
page.unchecked: Nadie lo ha comprobado. Guíate por lo que se propone.
page.still_may: Aún pueden aprobar
page.too_few: No hay suficientes personas con permiso para aprobarla. Avisa a quien administra.
page.result: Resultado
page.timeline: Cronología
page.receipt: Comprobante firmado
page.next: "Siguiente pendiente ({{.Total}})"
page.outdated: Esta página está desactualizada.
page.reload: Ver cómo está ahora
page.changes: "Qué cambió desde la revisión {{.Revision}}"
page.right_to_left: Contiene letras de derecha a izquierda, que pueden reordenar las palabras y cifras cercanas. El JSON exacto muestra el orden real.
page.facts_hint: Esto no lo escribió el modelo. Se comprueba de nuevo antes de ejecutar, y un cambio anula la aprobación.

decide.title: Tu decisión
decide.comment_hint: Opcional. Queda registrado y el modelo lo lee.
decide.approve: Aprobar
decide.approve_passkey: Aprobar con llave de acceso
decide.reject: Rechazar
decide.edit: Cambiar algo antes

resolve.title: ¿Surtió efecto?
resolve.hint: Compruébalo en el sistema de destino. Respondas lo que respondas, nada se ejecuta de nuevo.
resolve.comment: Qué encontraste
resolve.succeeded: Sí, surtió efecto
resolve.failed: No surtió efecto

cancel.title: Retirar esta propuesta
cancel.confirm: Retirarla
cancel.hint: Aún no se ha iniciado. Una vez retirada, no se iniciará nunca.
cancel.offer: "Hasta que se inicie, puede retirarla con: {{.Command}}"
cancel.count: "Propuestas de {{.Name}} canceladas: {{.Total}}."

edit.title: Modificar la propuesta
edit.hint: Guardar no ejecuta nada. Crea una nueva revisión, que debe aprobarse de nuevo.
edit.json_hint: Escrito en JSON, para que no se pierda nada.
edit.not_json: No es JSON válido. Revisa comillas, comas y corchetes.
edit.not_a_number: Escribe solo un número, como 1250 o 19,90.
edit.ambiguous_number: Las tres últimas cifras pueden ser miles o decimales. Si son miles, quita el separador; si son decimales, añade un 0 al final.
edit.save: Guardar y revisar
edit.leave: Dejarla como está
edit.present: La propuesta tal como está

problem.title: No se pudo completar
problem.typed: Lo que escribiste, que no se guardó

sign_in.title: Iniciar sesión
sign_in.hint: Para decidir sobre lo que propone el asistente.
sign_in.passkey: Entrar con llave de acceso
sign_in.provider: Continuar con inicio de sesión único
sign_in.help: ¿Es tu primera vez o no puedes entrar? Pide una invitación a quien administra.
sign_in.elsewhere: "Esta bandeja está configurada para {{.Origin}}. En otra dirección puede fallar el inicio de sesión."

password.label: Contraseña
password.new: Nueva contraseña
password.hint: Al menos 12 caracteres.
password.again: Repítela
password.save: Guardar la contraseña

passkey.failed: No se usó la llave de acceso, así que no se hizo nada. Inténtalo de nuevo.
passkey.elsewhere: "Las llaves de acceso solo funcionan en {{.Origin}}."
passkey.needs_script: Las llaves de acceso necesitan JavaScript.

invitation.title: Te damos la bienvenida a Visto
invitation.hint: "Elige cómo iniciarás sesión como {{.Name}}."
invitation.first: Vas a administrar Visto. Elige tu nombre y cómo iniciarás sesión.
invitation.visit: Esto es una demostración. Aprobar solo guarda un borrador en este equipo.
invitation.enter: Abrir la bandeja
invitation.passkey: Usar una llave de acceso

proof.title: Confirma que eres tú
proof.hint: Después podrás hacer cambios en esta página durante diez minutos.
proof.password: Confirmar
proof.passkey: Confirmar con llave de acceso
proof.provider: Confirmar con inicio de sesión único
proof.no_way: No tienes contraseña ni llave de acceso para confirmar. Pide una invitación a quien administra.

account.name: Nombre de usuario
account.name_hint: Sin espacios. Puede ser un correo electrónico.
account.groups: Grupos
account.no_groups: ninguno
account.admin: Admin.
account.auditor: Auditoría
account.passkeys: Llaves de acceso
account.passkeys_hint: Para entrar con tu huella, rostro o PIN. Algunas acciones solo se aprueban con una.
account.add_passkey: Añadir una llave de acceso
account.tokens: Tokens
account.tokens_hint: Para la línea de comandos. Un token decide en tu nombre, así que nunca se lo des a un asistente.
account.new_token: Nuevo token
account.remove: Eliminar
account.none: Aún no hay.

people.title: Personas y agentes
people.agents: Agentes
people.no_agents: Un agente es un programa que propone y nunca decide. Aún no hay ninguno.
people.manage: "Gestionar a {{.Name}}"
people.add_person: Añadir una persona
people.add_agent: Añadir un agente
people.groups_hint: Separados por comas.
people.admin_hint: "Administra: gestiona cuentas y ve todas las propuestas"
people.auditor_hint: "Audita: ve todas las propuestas y los informes; sin un grupo, no puede hacer nada más"
people.actions: Puede proponer
people.actions_hint: Nombres de acciones, separados por comas. Si queda vacío, cualquiera.
people.any_action: cualquier acción
people.save: Guardar
people.invite: Nueva invitación
people.revoke: Revocar todos los tokens
people.disable: Desactivar
people.enable: Activar
people.disabled: Cuenta desactivada
people.provider: Inicio de sesión único
people.not_yet: Aún no puede entrar
people.revoke_passkeys: Eliminar todas las llaves de acceso
people.email: Correo electrónico
people.email_hint: Para los avisos. No hace falta si el nombre ya es un correo.

done.password: Tu contraseña cambió y tus otras sesiones se cerraron.
done.passkey: Se añadió la llave de acceso.
done.removed: Se eliminó.
done.changed: "Se modificó la cuenta de {{.Name}}."
done.own_token: Copia tu token ahora. Solo se muestra esta vez.
done.agent_token: "Copia ahora el token de {{.Name}}. Solo se muestra esta vez."
done.invitation: "Envía este enlace a {{.Name}}, en privado. Sirve una vez, durante tres días."

verify.valid: El comprobante es válido.
verify.proves: "Prueba que quien tiene la clave {{.Key}} declaró lo anterior el {{.Time}}, y que el hash corresponde a estos argumentos."
verify.signed: "Prueba que la llave de acceso {{.ID}} verificó a su usuario y firmó esta decisión sobre este hash, en {{.Origin}}. Que la llave sea de {{.Name}} es palabra del servicio."
verify.unsigned: "La decisión de {{.Name}} ({{.Method}}) no lleva firma de una llave de acceso y depende de la palabra del servicio."
verify.limits: No prueba qué vio o leyó nadie, que el destino hiciera lo que dice el resultado, ni qué fue de la propuesta después.

unfit.minimum: "Debe ser {{.Limit}} o más."
unfit.maximum: "Debe ser {{.Limit}} o menos."
unfit.exclusiveMinimum: "Debe ser mayor que {{.Limit}}."
unfit.exclusiveMaximum: "Debe ser menor que {{.Limit}}."
unfit.minLength: "Es demasiado corto; el mínimo de caracteres es {{.Limit}}."
unfit.maxLength: "Es demasiado largo; el máximo de caracteres es {{.Limit}}."
unfit.format: "Debe tener el formato: {{.Limit}}."
unfit.other: Este campo no admite ese valor.

proxy.pending: Esto necesita la aprobación de nuestro equipo, así que aún no se ha hecho. Escríbame de nuevo en un rato y lo reviso.
proxy.declined: No he podido hacerlo, y no se ha realizado. ¿Puedo ayudarle en algo más?
proxy.queued: Esto necesita la aprobación de nuestro equipo. Si lo aprueban, se hará sin que tenga que volver a pedirlo.
proxy.done: Ya está hecho.
proxy.unfinished: No pude terminar mi respuesta. Escríbame de nuevo en un momento.
proxy.undecided: Nadie de nuestro equipo pudo revisarlo a tiempo, así que no se ha hecho.
proxy.started: Eso ya se inició y aún no puedo confirmar el resultado, así que no lo repetiré.

unasked.configuration: permitida por la configuración; no se preguntó a nadie
unasked.rule: permitida por una regla; no se preguntó a nadie

pause.title: Pausa
pause.hint: Nada de lo que está en pausa se inicia. Siguen las propuestas, las decisiones, los plazos y lo que ya se está ejecutando.
pause.none: No hay nada en pausa.
pause.all: "{{.Name}} pausó todas las acciones."
pause.one: "{{.Name}} pausó {{.Action}}."
pause.everything: Todas las acciones
pause.button: Pausar
pause.resume: Reanudar
pause.resume_all: Reanudar todo
pause.resumed_one: "Se reanudó {{.Action}}."
pause.resumed_all: Se reanudaron todas las acciones.
pause.was_not: "{{.Action}} no estaba en pausa."

channels.title: Avisos
channels.none: No hay ningún canal configurado, así que nadie recibe avisos de las propuestas.
channels.fine: Sin fallos
channels.failing: Con fallos
channels.backlog: "Sin entregar: {{.Total}}"
channels.since: "No se ha entregado nada desde que falló:"
channels.waits: "El receptor pidió a Visto que espere hasta:"
channels.alarm: Algunos avisos no se están entregando

notice.pending: "{{.Action}}, propuesta por {{.Proposer}}, necesita una decisión."
notice.revised: "{{.Action}}, propuesta por {{.Proposer}}, cambió y necesita una nueva decisión."
notice.approved: "{{.Action}}, propuesta por {{.Proposer}}, fue aprobada."
notice.expiring: "{{.Action}}, propuesta por {{.Proposer}}, vencerá pronto sin una decisión."
notice.ended: "{{.Action}}, propuesta por {{.Proposer}}: {{.State}}"
notice.unknown: "{{.Action}}, propuesta por {{.Proposer}}, tiene un resultado desconocido que alguien debe comprobar."
notice.footer: Abrir el enlace o responder no decide nada.
